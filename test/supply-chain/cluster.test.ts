// One cluster serves all of these. The cutover comes first, because it needs one on which Windlass does not run yet.
import './cluster/cutover.js';
import './cluster/cli.js';
import './cluster/flow.js';
import './cluster/rights.js';
import './cluster/runs.js';
import './cluster/delivery.js';
import './cluster/runnable.js';
import './cluster/defaults.js';
import './cluster/bad-input.js';
