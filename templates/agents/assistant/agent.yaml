name: Assistant
tools: [read, write, edit, exec, web_search, web_fetch, memory_search, ask_user, spawn_agent]
pinnedSkills: [inbox-triage]
