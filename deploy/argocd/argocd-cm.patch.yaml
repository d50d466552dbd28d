# Generated from api/ by `npm run generate`.
data:
  resource.customizations.health.controller.azure.github.com_AppDeployment: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.controller.azure.github.com_Operation: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.windlass.dev_Blueprint: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.controller.azure.github.com_Requirement: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.controller.azure.github.com_Cache: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.openmcp.cloud_ClusterProvider: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.openmcp.cloud_ServiceProvider: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.openmcp.cloud_PlatformService: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.windlass.dev_System: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.carto.run_Workload: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.carto.run_ClusterSupplyChain: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.carto.run_Deliverable: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.carto.run_ClusterDelivery: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.carto.run_Runnable: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.system.codezero.io_App: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
  resource.customizations.health.windlass.dev_SystemDeployment: |
    -- The health of a Windlass object, for Argo CD. It needs none of Lua's libraries.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local ready = conditions.Ready
    local retry = (obj.metadata.annotations or {})["windlass.dev/retry"]

    if ready == nil or status.observedGeneration ~= obj.metadata.generation
      or (retry ~= nil and retry ~= status.handledRetry) then
      return { status = "Progressing", message = "Waiting for Windlass to see the change" }
    end

    local health = "Progressing"
    -- The carto.run kinds have no Stalled condition, and a System that has lost pods is not stalled.
    if conditions.Stalled ~= nil or status.phase == "Failed" or status.phase == "Degraded" then
      health = "Degraded"
    elseif ready.reason == "Suspended" or ready.reason == "Expired" or status.phase == "Expired" then
      health = "Suspended"
    elseif obj.metadata.deletionTimestamp == nil and (ready.status == "True" or status.phase == "Deprecated") then
      -- A deprecated version is as its spec asks.
      health = "Healthy"
    end
    return { status = health, message = ready.message }
