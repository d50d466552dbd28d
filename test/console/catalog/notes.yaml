appId: notes
name: Notes
summary: A notebook on a shelf of its own. Its package brings web components.
category: productivity
package: '@example/notes'
editions:
  - name: with-shelf
    spec:
      provisioner:
        services:
          - shelf: { package: '@example/shelf' }
  - name: loose
