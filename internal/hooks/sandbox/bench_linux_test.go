package sandbox

import (
	"os/exec"
	"testing"
	"time"
)

// BenchmarkRun compares an empty script with a bare start of its interpreter.
// "spare" leaves time between runs to restock; "cold" has no spare.
func BenchmarkRun(b *testing.B) {
	for lang, script := range map[language]string{bash: bashScript(""), python: pythonScript("")} {
		b.Run(string(lang), func(b *testing.B) {
			s := confined(b, abiScopesSignals)
			ready := s.launcher.(*jail).spares[lang].ready
			interpreter := must(lang.command())[0]
			run(b, s, Job{Script: script})
			total := map[string]time.Duration{}
			measure := func(name string, work func()) {
				for len(ready) < cap(ready) {
					time.Sleep(time.Millisecond)
				}
				began := time.Now()
				work()
				total[name] += time.Since(began)
			}
			for b.Loop() {
				measure("bare", func() { check(exec.Command(interpreter, "-c", "").Run()) })
				measure("cold", func() { run(b, s, Job{Script: script, Network: true}) })
				measure("spare", func() { run(b, s, Job{Script: script}) })
			}
			b.ReportMetric(0, "ns/op")
			for name, spent := range total {
				b.ReportMetric(spent.Seconds()*1000/float64(b.N), name+"-ms")
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	confined(b, abiScopesSignals)
	for b.Loop() {
		s := New(b.Context(), Config{})
		check(s.Unavailable())
		s.Close()
	}
}
