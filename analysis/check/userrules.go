package check

import (
	"context"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{Code: "rule", Severity: Error, Title: "Breaks a rule of the project"},
		frame: matchRules,
	})
}

// userRule is an expression that no body may match.
type userRule struct {
	text  string
	query *query.Query
	// problem says why it could not be tried. It is cleared for good by the first frame that has all of its fields.
	problem  error
	verified bool
}

func compileRule(text string, _ int) *userRule {
	compiled, problem := query.Compile(text)
	return &userRule{text: text, query: compiled, problem: problem}
}

func matchRules(s *scene) {
	for _, r := range s.userRules {
		if r.query == nil {
			continue
		}
		if !r.verified {
			r.problem = r.query.Verify(s.frame)
			r.verified = r.problem == nil && len(s.frame.Bodies) > 0
		}
		matches, err := r.query.Match(context.Background(), s.frame)
		if err != nil {
			r.problem = err
		}
		for _, ref := range matches {
			s.found(subject{object: ref, other: world.NoBody, tag: r.text}).about("", ref.ID).say("%v matches %v, which the project says must never happen.", s.nameOf(ref.ID), "`"+r.text+"`").
				hint("Go to the first frame, and ask what is wrong with it.")
		}
	}
}

// badRule says why one of the user's rules could not be tried, or is empty.
func (s *scene) badRule() string {
	for _, r := range s.userRules {
		if r.problem != nil {
			return "a rule could not be tried: " + r.problem.Error()
		}
	}
	return ""
}
