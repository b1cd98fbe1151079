# The folder that holds the agent's files and skills. Nothing in it is edited.
workspace: ../../../workspace

# The tools to assume when a request names none.
# tools: [read, edit, bash]
