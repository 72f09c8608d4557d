FROM example.invalid/base
RUN curl -o i.sh https://example.invalid/i.sh && sha256sum -c sums \
  && rm -rf /root/.cache /usr/share/doc *
