// This file imports nothing, so that `--help` and the workflow bundle can use it and stay small.
export const GATEWAY_PORTS = { public: 8080, preview: 8081, internal: 8082 };

export const CRON_ATTEMPTS = 3;
