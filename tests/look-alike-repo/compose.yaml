services:
  app:
    image: example.invalid/image
    privileged: false
    # privileged: true
    volumes:
      - ./data:/data
