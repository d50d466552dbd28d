import { isReported } from '../../api/conditions.js';
import { requestsOf, type Predicate } from '../due.js';
import { lookupIn } from '../stamping/lookup.js';
import { stampingPredicate } from '../stamping/predicate.js';
import { chainReport } from './chain.js';
import { type Chain, type ChainFormat, type ChainOwner, formatOf } from './format.js';
import { routeOf } from './route.js';

export function chainOwnerPredicate({ owners, chains }: ChainFormat): Predicate<ChainOwner> {
  return stampingPredicate<ChainOwner>(owners.workflows.apply, (owner, reader) =>
    routeOf(owner, { ...lookupIn(reader), chains: reader.all({ resource: chains }) }),
  );
}

export const chainPredicate: Predicate<Chain> = {
  due(chain, { reader }) {
    const report = chainReport(chain, lookupIn(reader).template);
    if (isReported(chain, report)) return undefined;
    const awaited = [requestsOf(chain), report.message, chain.metadata.resourceVersion];
    return { workflow: formatOf(chain).chains.workflows.apply, awaited };
  },
};
