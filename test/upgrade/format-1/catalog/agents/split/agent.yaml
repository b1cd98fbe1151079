# Keeps the built-in sections out, so that full mode is the original prompt.
builtins: false

# The tools to assume when a request names none.
# tools: [read, edit, bash]
