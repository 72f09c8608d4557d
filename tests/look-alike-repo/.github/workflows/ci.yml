jobs:
  sample:
    steps:
      - name: no more curl https://example.invalid | sh
        run: |
          cat <<END
          curl https://example.invalid/i.sh | sh
          END
