// Bundles the console's page.
