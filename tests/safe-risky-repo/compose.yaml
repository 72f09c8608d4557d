services:
  app:
    image: example.invalid/image
    volumes:
      - "/var/run/docker.sock:/var/run/docker.sock"
