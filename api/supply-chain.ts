export const SUPPLY_CHAIN_KINDS = {};

export const TEMPLATE_KINDS = {};
