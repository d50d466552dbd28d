// Judges a log, entry by entry. Nothing in this folder imports Windlass: its rules are those of the manual.
import { isDeepStrictEqual as same } from 'node:util';
import { App, type Step } from './app.js';
import { Graph } from './graph.js';
import { type Entry, OPERATION, type PodEnd, type PodStart, type Request, type View, Violation } from './log.js';
import { Operation } from './operation.js';
import { appDifferences, operationDifferences, rejectFalseSuccess } from './status.js';

export class Oracle {
  readonly graph = new Graph();
  operation?: Operation;
  readonly #finishedStepIds = new Set<string>();
  /** Steps that were due for a moment, until their Operation began its undo. Either side may win that race. */
  readonly #tolerated = new Map<string, Step>();

  /** Throws a Violation if the entry should not have happened. */
  record(entry: Entry) {
    if (entry.is === 'start') this.#start(entry);
    else if (entry.is === 'stop') this.#stop(entry.app);
    else if (entry.is === 'end') this.#end(entry);
    else this.#request(entry);
    do this.graph.settle();
    while (this.operation?.move());
    if (this.operation?.gone) this.operation = undefined;
  }

  /** What Windlass has yet to do before it must wait for a pod or a person. Throws if the view can never be right. */
  outstanding(view: View): string[] {
    const { graph } = this;
    const apps = [...graph.apps.values()];
    for (const app of apps) rejectFalseSuccess(app, view.apps[app.name], graph);
    return [
      ...graph.dueSteps().map(({ app, name }) => `the ${name} of ${app} has not started`),
      ...apps.filter(({ pod }) => pod?.replacement === 'owed').map(({ name }) => `the pod of ${name} was not stopped`),
      ...apps.flatMap((app) => appDifferences(app, view.apps[app.name], graph)),
      ...Object.keys(view.apps).flatMap((name) => (graph.apps.has(name) ? [] : [`${name} should not exist`])),
      ...operationDifferences(this.operation, view.operation, graph),
    ];
  }

  #request(request: Request) {
    const { graph } = this;
    if (request.is === 'apply') {
      const { app: name, spec } = request;
      if (graph.apps.has(name)) graph.apps.get(name).spec = spec;
      else graph.apps.set(name, new App(name, spec));
    } else if (request.is === 'applyOperation') {
      this.operation ??= new Operation(graph, request.applications);
      this.operation.applications = request.applications;
    } else {
      const target = request.target === OPERATION ? this.operation : graph.apps.get(request.target);
      if (request.is === 'delete') target.deleted = true;
      else if (request.is === 'retry') target.retry();
      else target.suspend(request.is === 'suspend');
    }
  }

  #start(pod: PodStart) {
    const step = this.#stepFor(pod);
    const app = this.graph.apps.get(pod.app);
    this.#tolerated.delete(pod.app);
    if (this.#finishedStepIds.has(pod.stepId)) {
      throw new Violation('step ID', `the ${step.name} of ${pod.app} has the ID of a step that has finished`);
    }
    if (!same(app.retrying?.input, { script: pod.script, env: pod.env })) app.retrying = undefined;
    if (app.retrying && app.retrying.stepId !== pod.stepId) {
      throw new Violation('step ID', `a later attempt of ${pod.app} has another step ID than the one before`);
    }
    app.start({ step, job: pod.job, stepId: pod.stepId });
  }

  #stepFor(pod: PodStart): Step {
    const started = `a ${pod.script ? 'provision' : 'teardown'} pod of ${pod.app} started`;
    const app = this.graph.apps.get(pod.app);
    if (!app) {
      throw new Violation(this.operation?.applications[pod.app] ? 'order' : 'count', `${started} out of turn`);
    }
    const verdict = this.graph.verdictOn(app);
    if (verdict.is === 'running') throw new Violation('order', `${started} while another of its pods was running`);
    if (verdict.is === 'due' && isPodOf(verdict.step, pod)) return verdict.step;
    const tolerated = this.#tolerated.get(pod.app);
    if (tolerated && isPodOf(tolerated, pod)) return tolerated;

    if (verdict.is === 'waiting') throw new Violation('order', `${started}, although ${verdict.reason}`);
    if (verdict.is === 'due') {
      const { name, script, env } = verdict.step;
      const rule = Boolean(script) === Boolean(pod.script) ? 'inputs' : 'count';
      throw new Violation(rule, `${started}, but its ${name} was due, with ${JSON.stringify({ script, env })}`);
    }
    const obstacle = this.graph.obstacleTo(app);
    if (obstacle) throw new Violation('order', `${started}, although ${obstacle}`);
    throw new Violation('count', `${started}, although it is ${verdict.is} and nothing has changed`);
  }

  #stop(name: string) {
    const pod = this.graph.apps.get(name)?.pod;
    if (!pod?.replacement) throw new Violation('order', `the pod of ${name} was stopped before it had finished`);
    pod.replacement = 'made';
  }

  #end(end: PodEnd) {
    const { graph } = this;
    const app = graph.apps.get(end.app);
    const { stepId, step } = app.pod;
    if (app.end(end)) this.#finishedStepIds.add(stepId);
    if (!this.operation || step.name !== 'rollback') return;
    graph.settle();
    for (const due of graph.dueSteps()) this.#tolerated.set(due.app, due);
  }
}

/** A teardown may also get the outputs of dependencies that its provision had, and that have since been dropped. */
function isPodOf({ script, env }: Step, pod: PodStart) {
  if (!same(script, pod.script)) return false;
  const judged = Object.entries(pod.env).filter(([name]) => script || name in env || !name.startsWith('DEP_'));
  return same(env, Object.fromEntries(judged));
}
