# Health checks for Argo CD, as a merge patch of its ConfigMap:
#   kubectl patch configmap argocd-cm -n argocd --patch-file argocd-health.yaml
data:
  resource.customizations.health.baton.dev_Cluster: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for the operator." }
    end
    local is = {}
    for _, condition in ipairs(status.conditions or {}) do
      if condition.status == "True" then is[condition.type] = condition end
    end
    local trouble = is.Stalled or is.Degraded
    if trouble then return { status = "Degraded", message = trouble.message } end
    if is.Reconciling then return { status = "Progressing", message = is.Reconciling.message } end
    if obj.spec.stopped or obj.spec.paused then return { status = "Suspended", message = status.message } end
    if is.Ready or status.completionTime then return { status = "Healthy", message = status.message } end
    return { status = "Progressing", message = status.message }
  resource.customizations.health.baton.dev_MemberSet: *health
  resource.customizations.health.baton.dev_Operation: *health
  resource.customizations.health.baton.dev_RbdMirror: *health
