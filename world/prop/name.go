package prop

import (
	"regexp"
	"strings"
)

var defaultArgument = regexp.MustCompile(`, std::(?:allocator|char_traits|default_delete|less|hash|equal_to)<`)

// ShortName spells a C++ type as people write it, without the standard library's default arguments.
func ShortName(name string) string {
	const longest = 4000
	if !strings.Contains(name, "std::") || len(name) > longest {
		return name
	}
	for at := defaultArgument.FindStringIndex(name); at != nil; at = defaultArgument.FindStringIndex(name) {
		end := at[1]
		for depth := 1; depth > 0 && end < len(name); end++ {
			switch name[end] {
			case '<':
				depth++
			case '>':
				depth--
			}
		}
		name = name[:at[0]] + name[end:]
	}
	return strings.ReplaceAll(name, "std::basic_string<char>", "std::string")
}
