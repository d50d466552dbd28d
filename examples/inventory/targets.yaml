- name: inventory
  temporalNamespace: platform
  taskQueue: inventory
  namespaces: [default]
