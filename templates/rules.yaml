# What must and must not appear. `promptgate check`, start-up and every reload hold each agent to these.
acts-when-it-can:
  modes: [full, task]
  when: { anyTool: ["*"] }
  require: [execution-bias]

always-safe:
  modes: [full, task, minimal]
  require: [safety]

no-polish-for-machines:
  modes: [task, minimal, none]
  forbid: [team, style, tool-call-style]

children-do-not-delegate:
  when: { child: true }
  forbid: [delegation]

plans-do-not-edit:
  when: { plan: true }
  require: [plan]
  forbid: [editing]

titles-stand-once:
  check: unique-titles

no-absent-tools:
  check: no-absent-tools
