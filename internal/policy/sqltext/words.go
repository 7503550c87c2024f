package sqltext

import (
	_ "embed"
	"slices"

	"go.yaml.in/yaml/v3"
)

//go:embed words.yaml
var wordsFile []byte

// wordLists are explained in words.yaml.
type wordLists struct {
	ReadingStarts     wordList `yaml:"readingStarts"`
	Writing           wordList `yaml:"writing"`
	ChangingVerbs     wordList `yaml:"changingVerbs"`
	SQLServerWriting  wordList `yaml:"sqlServerWriting"`
	ObjectKinds       wordList `yaml:"objectKinds"`
	HarmlessCalls     wordList `yaml:"harmlessCalls"`
	ChangingFunctions wordList `yaml:"changingFunctions"`
	ValueFunctions    wordList `yaml:"valueFunctions"`
	CastNames         wordList `yaml:"castNames"`
}

var words = func() (lists wordLists) {
	if err := yaml.Unmarshal(wordsFile, &lists); err != nil {
		panic(err)
	}
	return lists
}()

type wordList []string

func (l wordList) has(word string) bool { return slices.Contains(l, word) }

func isOneOf(word string, list ...string) bool { return slices.Contains(list, word) }
