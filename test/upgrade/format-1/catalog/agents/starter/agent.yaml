# The tools to assume when a request names none.
# tools: [read, edit, bash]
