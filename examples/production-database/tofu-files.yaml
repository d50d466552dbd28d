# What OpenTofu is to do. `terraform_data` and the `pg` backend are built in, so nothing is downloaded.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tofu-files
data:
  main.tf: |
    terraform {
      backend "pg" {}
    }

    variable "roles" {
      type    = set(string)
      default = []
    }

    resource "terraform_data" "database" {
      input = "shop"
      provisioner "local-exec" {
        command = "psql -d ${self.input} -c '' 2>/dev/null || createdb ${self.input}"
      }
      provisioner "local-exec" {
        when    = destroy
        command = "dropdb --if-exists ${self.input}"
      }
    }

    resource "terraform_data" "role" {
      for_each = var.roles
      input    = each.key
      provisioner "local-exec" {
        command = "psql -c 'SET ROLE ${self.input}' 2>/dev/null || createuser ${self.input}"
      }
      provisioner "local-exec" {
        when    = destroy
        command = "dropuser --if-exists ${self.input}"
      }
    }

  # ACTION is plan, apply or destroy. RESULT is the file that becomes the termination message.
  run.sh: |
    set -euf
    command -v tofu >/dev/null || apk add --quiet opentofu postgresql-client
    printf %s "$MAIN_TF" > main.tf
    export TF_CLI_ARGS=-no-color TF_INPUT=0
    tofu init > /dev/null

    # terraform_data cannot see what has become of a role, so the server is asked.
    present=$(psql -Atc 'SELECT rolname FROM pg_roles')
    missing=
    for role in $(tofu state list 2>/dev/null | sed -n 's/.*role\["\(.*\)"\]/\1/p'); do
      echo "$present" | grep -qx "$role" || missing="$missing -replace=terraform_data.role[\"$role\"]"
    done

    case $ACTION in
      plan)
        tofu plan $missing > plan.txt
        cat plan.txt
        summary=$(sed -n 's/^Plan: \(.*\)\.$/\1/p' plan.txt)
        if [ -n "$summary" ]; then changes=true; else changes=false; fi
        printf '{"changes": %s, "summary": "%s"}' "$changes" "${summary:-No changes}" > "$RESULT"
        ;;
      apply)
        tofu apply -auto-approve $missing
        echo '{"name": "shop"}' > "$RESULT"
        ;;
      destroy)
        tofu destroy -auto-approve
        ;;
    esac
