# docker compose -f compose.yaml -f compose.gpu.yaml build; it needs the NVIDIA Container Toolkit.
services:
  analysis:
    image: deglut:cuda
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
