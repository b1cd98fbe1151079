# Capability -> the tool names that provide it, in any case. Of several present, prompts name the first listed.
read: [read, read_file, read_text_file, view_file, open_file, read_many_files, NotebookRead]
search: [grep, grep_search, grep_files, search_files, search_file_content, codebase_search, glob, find, find_files, ls, list_dir, list_directory, list_files]
edit: [edit, edit_file, apply_patch, str_replace_based_edit_tool, str_replace_editor, replace_in_file, replace, patch, MultiEdit, write, write_file, write_to_file, create_file, NotebookEdit]
shell: [bash, shell, exec, exec_command, run_command, execute_command, run_shell_command, run_terminal_cmd, shell_command, local_shell, terminal, PowerShell]
ask: [ask, ask_user, AskUserQuestion, ask_user_question, ask_followup_question, request_user_input]
lsp: [lsp, language_server]
web-search: [web_search, WebSearch, web-search, search_web, web_search_preview, google_web_search]
web-fetch: [web_fetch, WebFetch, web-fetch, fetch, fetch_url, read_url]
delegate: [delegate, agent, task, spawn_agent, sessions_spawn, spawn, subagent, delegate_task]
skill-search: [skill_search, SkillSearch, skill-search, search_skills, find_skills]
memory: [memory, memory_search, search_memory, memory_get, recall]

# Tools that give none of those and change nothing outside the conversation, so that plans and read-only roles keep them.
read-only: [
  Skill, load_skill, use_skill, activate_skill, skill_view, skills_list,
  EnterPlanMode, ExitPlanMode, enter_plan_mode, exit_plan_mode, plan_exit, attempt_completion, StructuredOutput,
  TodoWrite, TodoRead, todo_write, todo_read, write_todos, update_plan, update_todo_list, think,
  file_search, fileSearch, retrieval, googleMaps, google_maps, view_image, BashOutput, TaskOutput,
  list_mcp_resources, read_mcp_resource, ListMcpResourcesTool, ReadMcpResourceTool,
  tool_search, ToolSearch, tool_search_tool_regex, tool_search_tool_bm25,
]
