package lint

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed words.yaml
var wordsFile []byte

// wordLists are explained in words.yaml.
type wordLists struct {
	UncataloguedTools wordList `yaml:"uncataloguedTools"`
	WithSubcommands   wordList `yaml:"withSubcommands"`
	WithCommandGroups wordList `yaml:"withCommandGroups"`
	OnFiles           wordList `yaml:"onFiles"`
	DottedPrograms    wordList `yaml:"dottedPrograms"`
	RunnerVerbs       wordList `yaml:"runnerVerbs"`
	HarmlessFlags     wordList `yaml:"harmlessFlags"`
	ValueFlags        wordList `yaml:"valueFlags"`
	CodeCommands      wordList `yaml:"codeCommands"`
	PlainPrograms     wordList `yaml:"plainPrograms"`
	Runners, Wrappers wordList
	Dangers           []struct{ Word, Command string }
}

// known reads the table at its first use, so that a command that lints nothing does not wait for it.
var known = sync.OnceValue(func() (lists wordLists) {
	if err := yaml.Unmarshal(wordsFile, &lists); err != nil {
		panic(err)
	}
	return lists
})

type wordList []string

func (l wordList) has(word string) bool { return slices.Contains(l, word) }
