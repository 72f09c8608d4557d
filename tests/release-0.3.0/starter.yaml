# Agent Quarantine's defaults; see agent-quarantine.yaml(5).
# A setting that loosens them takes effect after `aq policy trust`.
version: 1                       # the only one
mode: ask                        # allow passes low-risk questions; block refuses all
non_interactive: deny            # or allow-low-risk
intercept: auto                  # or gate, or shims
watch: all                       # or changes, or off
undo: true                       # keep what a call removes or overwrites
logging:
  redact_secrets: true           # tokens become [REDACTED]
  include_command_output: false  # never done
  max_arg_length: 500            # longer arguments are cut
commands:
  unknown: ask                   # each is allow, ask or block
  shell: ask                     # an explicit sh -c
  package_manager_install: ask   # npm install
  network_tool: ask              # curl, ssh, git push
  destructive: block             # rm -rf ~, mkfs
sensitive_paths: []              # more secrets: ["*.tfvars"]
safe_paths: []                   # exceptions: [tests/fixtures/*.key]
allow_commands: []               # never asked about: [npm test]
allow_hosts: []                  # reached without asking: ["*.example.com"]
block_commands: []               # always refused: [terraform apply]
rules:
  # remote-script-piped-to-shell: block
  # destructive-root-removal: block
  # reverse-shell-pattern: block
  # disk-destruction: block
  # credential-file-read: block
  # git-force-push: block
  # docker-privileged-host-mount: block
  # persistence-mechanism: block
  # quarantine-tamper: block
  # policy-block: block
  # base64-decode-exec: ask
  # infrastructure-destroy: ask
  # irreplaceable-data: ask
  # git-discard-work: ask
  # recursive-delete: ask
  # secret-print: ask
  # dns-txt-lookup: ask
  # docker-run: ask
  # package-manager-install: ask
  # privilege-change: ask
  # network-tool: ask
  # write-outside-workspace: ask
  # inline-code: ask
  # shell-interpreter: ask
  # project-code: ask
  # unknown-command: ask
  # workspace-edit: allow
  # read-only-command: allow
