package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

var (
	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	nameToken = regexp.MustCompile(`\(anonymous namespace\)|[\pL\w$]+|::|\S`)
)

// Normalize spells a C++ type's name in one way, whichever compiler, demangler
// or person wrote it: "std::pair<const unsigned long, Body*>".
func Normalize(name string) string {
	if plainName.MatchString(name) && !isIntegerWord(name) {
		return name
	}
	tokens := nameToken.FindAllString(name, -1)
	var out []string
	starts := []int{0} // where the type being read began, at each depth of brackets
	for i := 0; i < len(tokens); i++ {
		token, start := tokens[i], starts[len(starts)-1]
		followedBy := func(next string) bool { return i+1 < len(tokens) && tokens[i+1] == next }
		switch {
		case token == "struct" || token == "class" || token == "enum" || token == "union":
		case (token == "__cxx11" || token == "__1") && followedBy("::"):
			i++
		case token == "::" && len(out) == start:
		case token == "const" && len(out) > start && !slices.Contains([]string{"*", ")"}, out[len(out)-1]):
			out = slices.Insert(out, start, token)
		case isIntegerWord(token):
			first := i
			for i+1 < len(tokens) && isIntegerWord(tokens[i+1]) {
				i++
			}
			out = append(out, integerName(tokens[first:i+1]))
		case token[0] >= '0' && token[0] <= '9':
			out = append(out, strings.TrimRight(token, "uUlL"))
		default:
			out = append(out, token)
			switch {
			case token == "<" || token == "(":
				starts = append(starts, len(out))
			case token == ",":
				starts[len(starts)-1] = len(out)
			case (token == ">" || token == ")") && len(starts) > 1:
				starts = starts[:len(starts)-1]
			}
		}
	}
	return joinTokens(out)
}

func joinTokens(tokens []string) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && (tokens[i-1] == "," || isWord(token) && (isWord(tokens[i-1]) || tokens[i-1] == "*")) {
			text.WriteByte(' ')
		}
		text.WriteString(token)
	}
	return text.String()
}

func isWord(token string) bool {
	return len(token) > 1 && token != "::" || !strings.ContainsAny(token, ":<>()[]{},*&-#.'")
}

func isIntegerWord(word string) bool {
	return slices.Contains([]string{"signed", "unsigned", "short", "long", "int", "char", "__int128"}, word)
}

func integerName(words []string) string {
	has := func(word string) bool { return slices.Contains(words, word) }
	size := lo.Without(words, "signed", "unsigned", "int")
	if len(size) == 0 {
		size = []string{"int"}
	}
	switch {
	case has("unsigned"):
		size = slices.Insert(size, 0, "unsigned")
	case has("signed") && has("char"):
		size = slices.Insert(size, 0, "signed")
	}
	return strings.Join(size, " ")
}
