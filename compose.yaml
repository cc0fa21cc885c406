# Sayso on PostgreSQL. Put SAYSO_SECRET and POSTGRES_PASSWORD in .env first: see docs/operations.md.
services:
  sayso:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:4100:4100"
    environment:
      SAYSO_DATABASE_URL: postgresql://sayso:${POSTGRES_PASSWORD:?Set it in .env}@postgres/sayso
      SAYSO_SECRET: ${SAYSO_SECRET:?Set it in .env}
      SAYSO_PUBLIC_URL: ${SAYSO_PUBLIC_URL:-http://localhost:4100}
      # Taken from .env where it has them.
      SAYSO_PROXIES:
      SAYSO_RATE_LIMIT:
      SAYSO_MAX_PENDING:
      SAYSO_ALLOW_PRIVATE_DESTINATIONS:
      SAYSO_OIDC_ISSUER:
      SAYSO_OIDC_CLIENT_ID:
      SAYSO_OIDC_CLIENT_SECRET:
      SAYSO_LOG_LEVEL:
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "sayso"]
      interval: 2s
      retries: 30

volumes:
  postgres:
