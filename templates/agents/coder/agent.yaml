name: Coder
tools: [read, grep, glob, edit, write, bash, lsp, web_fetch, ask_user, spawn_agent]
