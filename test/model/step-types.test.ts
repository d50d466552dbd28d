// Random graphs of all three step types go through random edits. The oracle reads only what the steps themselves noted.
import { expect } from 'vitest';
import { Environment } from '../operation/environment.js';
import { gadgets } from '../step-types/gadgets.js';
import { prepare, stepOf, TYPES } from '../step-types/support.js';
import { feature as test } from '../support/feature.js';
import { Dice } from './cases/dice.js';
import { judgeChange, judgeRemoval, valuesOf } from './oracle/step-types.js';
import { ONLY, SEED, STEP_TYPE_CASES } from './settings.js';

const EDITS = 2;

function drawGraph(dice: Dice) {
  const first = dice.pick([0, 1, 2]);
  const names = ['a', 'b', 'c', 'd'];
  return names.map((name, index) => ({
    name,
    // The first three have one type each.
    type: index < 3 ? TYPES[(first + index) % 3] : dice.pick([...TYPES]),
    needs: names.slice(0, index).filter((one) => dice.chance(one === names[index - 1] ? 80 : 35)),
    step: 'v0',
    fails: false,
  }));
}

function drawEdit(graph, step: string, dice: Dice) {
  const [surely, failing] = [dice.pick(graph), dice.chance(50) && dice.pick(graph)];
  return graph.map((app) =>
    app === surely || app === failing || dice.chance(25) ? { ...app, step, fails: app === failing } : app,
  );
}

test.for(ONLY === undefined ? [...Array(STEP_TYPE_CASES).keys()] : [ONLY])(
  'step types, case %i',
  async (number, { box }) => {
    const dice = new Dice(`${SEED}/step-types/${number}`);
    const [ledger, env] = [await prepare(box), new Environment(box)];
    const applicationsOf = (graph) =>
      graph.map(({ name, type, ...wish }) => ({ name, ...stepOf(box, type, name, wish) }));
    const drawn = drawGraph(dice);
    let [good, judged] = [undefined, 0];
    const news = () => ledger.lines().slice(judged, (judged = ledger.lines().length));

    for (let edit = 0; edit <= EDITS; edit++) {
      const wanted = drawEdit(good ?? drawn, `v${edit + 1}`, dice);
      const fails = wanted.some((app) => app.fails);
      await (edit === 0 ? env.create(applicationsOf(wanted)) : env.edit({ applications: applicationsOf(wanted) }));
      const { applications } = await (fails ? env.reason('ProvisionFailed') : env.phase('Reconciled'));
      const lines = news();
      const evidence = `MODEL_SEED=${SEED} MODEL_ONLY=${number}\n${JSON.stringify({ good, wanted })}\n${box.ledger().join('\n')}`;
      expect(judgeChange(good, wanted, lines), evidence).toEqual([]);
      if (!fails) good = wanted;
      const shown = Object.fromEntries(
        applications.flatMap(({ name, outputs }) => (outputs ? [[name, outputs.value]] : [])),
      );
      if (good) expect(shown, evidence).toEqual(valuesOf(good));
    }
    await env.deleted();
    expect(judgeRemoval(good ?? [], news())).toEqual([]);
    expect(await box.names(gadgets)).toEqual([]);
  },
);
