#!/bin/sh
# Starts a PostgreSQL server on loopback, with its data in the folder $1, and prints the ConfigMap and the Secret that
# tell Jobs how to reach it. PostgreSQL refuses to run as root.
set -eu
data=${1:?Give a folder for the data}
port=${PGPORT:-54329}
if [ ! -d "$data" ]; then
  password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  (umask 077 && echo "$password" > "$data.password")
  initdb --pgdata "$data" --username admin --auth scram-sha-256 --pwfile "$data.password" > /dev/null
fi
pg_ctl --pgdata "$data" --log "$data/log" --options "-h 127.0.0.1 -p $port -k ''" start >&2

cat <<END
apiVersion: v1
kind: ConfigMap
metadata: { name: db-server }
data: { PGHOST: 127.0.0.1, PGPORT: '$port', PGUSER: admin, PGDATABASE: postgres, PGSSLMODE: disable }
---
apiVersion: v1
kind: Secret
metadata: { name: db-admin }
stringData: { PGPASSWORD: '$(cat "$data.password")' }
END
