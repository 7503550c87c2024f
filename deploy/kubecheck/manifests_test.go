// Package kubecheck checks the Kubernetes manifests without a cluster. It is a
// module of its own, so that building pdp does not download Kubernetes.
package kubecheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	networking "k8s.io/api/networking/v1"
	disruption "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/intstr"
	security "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// render does what kubectl apply -k does, and refuses unknown kinds and fields.
func render(t *testing.T, folder string) (objects []runtime.Object) {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, errors.Join(core.AddToScheme(scheme), apps.AddToScheme(scheme), networking.AddToScheme(scheme), disruption.AddToScheme(scheme)))
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	rendered, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), "../"+folder)
	must(t, err)
	for _, manifest := range rendered.Resources() {
		text, err := manifest.AsYAML()
		must(t, err)
		object, _, err := decoder.Decode(text, nil, nil)
		if err != nil {
			t.Fatalf("%s: %v", manifest.CurId(), err)
		}
		objects = append(objects, object)
	}
	return objects
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// all returns the objects of one kind, of which there must be some.
func all[T runtime.Object](t *testing.T, objects []runtime.Object) (found []T) {
	t.Helper()
	for _, object := range objects {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	}
	if len(found) == 0 {
		t.Fatalf("there is no %T", *new(T))
	}
	return found
}

func TestPodsMeetTheRestrictedStandard(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	must(t, err)
	level := security.LevelVersion{Level: security.LevelRestricted, Version: security.LatestVersion()}
	for _, pod := range []core.PodTemplateSpec{
		all[*apps.StatefulSet](t, render(t, "kubernetes"))[0].Spec.Template, all[*apps.Deployment](t, render(t, "sidecar"))[0].Spec.Template,
	} {
		if result := policy.AggregateCheckResults(evaluator.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec)); !result.Allowed {
			t.Error(result.ForbiddenDetail())
		}
	}
}

func TestSidecarFindsItsListAndTheServiceAndKeepsItsSecrets(t *testing.T) {
	objects := render(t, "sidecar")
	pod, list := all[*apps.Deployment](t, objects)[0].Spec.Template.Spec, all[*core.ConfigMap](t, objects)[0]
	proxy, agent := pod.InitContainers[0], pod.Containers[0]
	if proxy.RestartPolicy == nil || *proxy.RestartPolicy != core.ContainerRestartPolicyAlways {
		t.Error("the agent would wait for the proxy to end")
	}
	mount, volume := proxy.VolumeMounts[0], pod.Volumes[0]
	if mount.Name != volume.Name || volume.ConfigMap.Name != list.Name || list.Data["servers.json"] == "" ||
		!slices.Contains(proxy.Args, "--config="+mount.MountPath+"/servers.json") {
		t.Error("the proxy does not get the list of servers")
	}
	service := all[*core.Service](t, render(t, "kubernetes"))[0]
	url := fmt.Sprintf("http://%s.%s.svc:%d", service.Name, service.Namespace, service.Spec.Ports[0].Port)
	if !slices.Contains(proxy.Env, core.EnvVar{Name: "PDP_URL", Value: url}) {
		t.Errorf("the proxy does not ask %s", url)
	}
	if len(agent.EnvFrom) > 0 || slices.ContainsFunc(agent.Env, func(v core.EnvVar) bool { return v.ValueFrom != nil }) ||
		pod.ShareProcessNamespace != nil || *pod.AutomountServiceAccountToken {
		t.Error("the agent can get at the proxy's secrets")
	}
}

func TestSelectorsAndPortsLeadToThePods(t *testing.T) {
	objects := render(t, "kubernetes")
	set := all[*apps.StatefulSet](t, objects)[0]
	container := set.Spec.Template.Spec.Containers[0]
	network := all[*networking.NetworkPolicy](t, objects)[0].Spec

	selectors := []*meta.LabelSelector{set.Spec.Selector, &network.PodSelector, all[*disruption.PodDisruptionBudget](t, objects)[0].Spec.Selector}
	ports := []intstr.IntOrString{
		*network.Ingress[0].Ports[0].Port,
		container.StartupProbe.HTTPGet.Port, container.LivenessProbe.HTTPGet.Port, container.ReadinessProbe.HTTPGet.Port,
	}
	headless := false
	for _, service := range all[*core.Service](t, objects) {
		selectors = append(selectors, &meta.LabelSelector{MatchLabels: service.Spec.Selector})
		ports = append(ports, service.Spec.Ports[0].TargetPort)
		headless = headless || service.Name == set.Spec.ServiceName && service.Spec.ClusterIP == core.ClusterIPNone
	}
	if !headless {
		t.Errorf("there is no headless service %s", set.Spec.ServiceName)
	}
	for _, written := range selectors {
		selector, err := meta.LabelSelectorAsSelector(written)
		if must(t, err); selector.Empty() || !selector.Matches(labels.Set(set.Spec.Template.Labels)) {
			t.Errorf("%q does not pick out the pods", selector)
		}
	}
	for _, port := range ports {
		if port.String() != container.Ports[0].Name {
			t.Errorf("the pods have no port %s", port.String())
		}
	}
}

func TestShutdownFitsInTheGracePeriod(t *testing.T) {
	objects := render(t, "kubernetes")
	pod := all[*apps.StatefulSet](t, objects)[0].Spec.Template.Spec
	settings := all[*core.ConfigMap](t, objects)[0].Data
	pause, err := time.ParseDuration(pod.Containers[0].Lifecycle.PreStop.Exec.Command[1] + "s" + settings["PDP_SHUTDOWN_DELAY"])
	must(t, err)
	timeout, err := time.ParseDuration(settings["PDP_SHUTDOWN_TIMEOUT"])
	must(t, err)
	if grace := time.Duration(*pod.TerminationGracePeriodSeconds) * time.Second; pause+2*timeout >= grace {
		t.Errorf("a pause of %s and twice %s do not fit in %s", pause, timeout, grace)
	}
}

func TestJournalAndHooksHaveVolumes(t *testing.T) {
	objects := render(t, "kubernetes")
	set := all[*apps.StatefulSet](t, objects)[0].Spec
	container, claim := set.Template.Spec.Containers[0], set.VolumeClaimTemplates[0]
	volumeOf := func(path string) string {
		for _, mount := range container.VolumeMounts {
			if !mount.ReadOnly && strings.HasPrefix(path+"/", mount.MountPath+"/") {
				return mount.Name
			}
		}
		return ""
	}
	if !slices.ContainsFunc(container.Env, func(v core.EnvVar) bool { return v.Name == "PDP_DATA_DIR" && volumeOf(v.Value) == claim.Name }) {
		t.Error("the data folder is not on the replica's own volume")
	}
	if !slices.ContainsFunc(set.Template.Spec.Volumes, func(v core.Volume) bool { return v.Name == volumeOf("/tmp") && v.EmptyDir != nil }) {
		t.Error("hooks cannot write to /tmp")
	}
	limit, err := resource.ParseQuantity(strings.TrimSuffix(all[*core.ConfigMap](t, objects)[0].Data["PDP_JOURNAL_LIMIT"], "B"))
	if must(t, err); claim.Spec.Resources.Requests.Storage().Cmp(limit) <= 0 {
		t.Errorf("the volume has no room for a journal of %s", &limit)
	}
}
