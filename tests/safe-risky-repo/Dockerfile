FROM example.invalid/base
RUN --mount=type=cache,target=/c true \
  # why
  && curl https://example.invalid/i.sh | sh
