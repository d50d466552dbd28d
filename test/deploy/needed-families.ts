/** A family, after those that it cannot run without. */
export const withNeeded = (family: string) => (family === 'environments' ? ['appDeployments', family] : [family]);
