import Arborist from '@npmcli/arborist';

/** The method that Arborist calls to unpack each package, also one that a dependency's own shrinkwrap names. */
const REIFY_NODE = Symbol.for('reifyNode');

/** In a package's URL, npm takes this to mean whichever registry is configured. */
const ANY_REGISTRY = /^https?:\/\/registry\.npmjs\.org\//;

interface TreeNode {
  /** Everything that depends on it asks for a version, a range or a tag. */
  isRegistryDependency: boolean;
  resolved: string | null;
}

const Base = Arborist as unknown as new (options: Arborist.Options) => Arborist & {
  [REIFY_NODE](node: TreeNode): unknown;
};

/**
 * npm's installer, for registries that keep their tarballs at another path or host.
 *
 * When dependencies on URLs are forbidden, Arborist refuses those tarballs too. For a package without a URL it asks the
 * registry by name and version, and follows the answer wherever it leads. The checksum is verified either way.
 */
export class RegistryArborist extends Base {
  override [REIFY_NODE](node: TreeNode): unknown {
    if (node.isRegistryDependency && !ANY_REGISTRY.test(node.resolved ?? '')) node.resolved = null;
    return super[REIFY_NODE](node);
  }
}
