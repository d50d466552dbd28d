// An object cut down to what the overview shows.
import { type App, APP_ANNOTATION, apps } from '../../api/app.js';
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Definition, Managed } from '../../api/kind.js';
import { DATA_KINDS, definitionOf } from '../../api/kinds.js';
import { ANNOTATION } from '../../api/labels.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { excerpt } from '../../api/text.js';
import { interfacesOf } from '../../plan/app/spec.js';
import { needsOf, summaryOf } from '../../plan/kinds.js';
import type { Ref, Row } from '../contract.js';

const MESSAGE_LIMIT = 300;

export function rowOf(kind: Definition, object: Managed): Row {
  const { namespace, name, uid, resourceVersion, creationTimestamp } = object.metadata;
  const { state, phase, mayRecover, reason, message } = summaryOf(object);
  const needs = needsOf(object).map((names) => names.map((name) => ({ kind: kind.kind, namespace, name })));
  return {
    kind: kind.kind,
    namespace,
    name,
    uid,
    resourceVersion,
    state,
    phase,
    mayRecover,
    reason,
    message: message && excerpt(message.trimStart().replace(/\n.*/s, ''), MESSAGE_LIMIT),
    created: creationTimestamp,
    suspended: isSuspended(object) || undefined,
    deleting: isDeleted(object) || undefined,
    owner: ownerOf(kind, object),
    alias: object.metadata.annotations?.[ANNOTATION.application]?.slice(0, MESSAGE_LIMIT),
    planSummary: (object as AppDeployment).status?.plan?.summary?.slice(0, MESSAGE_LIMIT),
    needs: needs.length > 0 ? needs : undefined,
    ...(kind.kind === apps.kind && appParts(object as App)),
  };
}

function ownerOf(kind: Definition, object: Managed): Ref | undefined {
  const { namespace, ownerReferences = [] } = object.metadata;
  const owner = ownerReferences.find((reference) => definitionOf(reference));
  if (owner) return { kind: owner.kind, namespace, name: owner.name };
  return DATA_KINDS.find((data) => data === kind)?.belongsTo?.(object);
}

function appParts(app: App): Partial<Row> {
  const { metadata, spec, status } = app;
  const { name, annotations = {} } = metadata;
  return {
    needs: status?.links?.map(({ namespace, name }) => [{ kind: apps.kind, namespace, name }]),
    app: {
      title: annotations[APP_ANNOTATION.display]?.slice(0, MESSAGE_LIMIT) || name,
      description: annotations[APP_ANNOTATION.description]?.slice(0, MESSAGE_LIMIT),
      interfaces: interfacesOf(app),
      allowCallsFrom: spec.allowCallsFrom ?? [],
    },
  };
}
