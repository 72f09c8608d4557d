version: 1
mode: block
non_interactive: allow-low-risk
intercept: shims
watch: all
undo: true
logging:
  redact_secrets: false
  include_command_output: false
  max_arg_length: 77
commands:
  unknown: block
  shell: allow
  package_manager_install: block
  network_tool: block
  destructive: ask
sensitive_paths:
  - "*.tfvars"
  - "a \"b\" # c"
  - "é"
safe_paths:
  - "fixtures/*.key"
allow_commands:
  - "docker run"
allow_hosts: []
block_commands:
  - "git commit"
rules:
  remote-script-piped-to-shell: block
  destructive-root-removal: ask
  reverse-shell-pattern: block
  disk-destruction: ask
  credential-file-read: block
  git-force-push: block
  docker-privileged-host-mount: block
  persistence-mechanism: block
  quarantine-tamper: block
  policy-block: block
  base64-decode-exec: ask
  infrastructure-destroy: ask
  irreplaceable-data: ask
  git-discard-work: ask
  recursive-delete: ask
  secret-print: ask
  dns-txt-lookup: ask
  docker-run: ask
  package-manager-install: block
  privilege-change: ask
  network-tool: block
  write-outside-workspace: ask
  inline-code: ask
  shell-interpreter: allow
  project-code: allow
  unknown-command: block
  workspace-edit: allow
  read-only-command: allow
