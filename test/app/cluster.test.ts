// One file, so that these share one cluster and run side by side. The longest come first.
import './cluster/tenants.js';
import './cluster/example.js';
import './cluster/links.js';
import './cluster/failure.js';
import './cluster/health.js';
import './cluster/lifecycle.js';
import './cluster/replacement.js';
import './cluster/identity.js';
