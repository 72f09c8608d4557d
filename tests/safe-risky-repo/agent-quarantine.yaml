allow_commands: [echo]
