block_commands: [terraform apply]
