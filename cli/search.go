package cli

import (
	"context"
	"fmt"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/world"
	"github.com/spf13/cobra"
)

// searchFlag is a flag that holds a search expression.
type searchFlag struct {
	flag, text string
	query      *query.Query // nil unless the flag was given
	verified   bool
}

func (s *searchFlag) add(cmd *cobra.Command, flag, usage string) {
	s.flag = flag
	cmd.Flags().StringVar(&s.text, flag, "", usage)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if cmd.Flags().Changed(flag) {
			s.query, err = query.Compile(s.text)
		}
		return s.blame(err)
	}
}

func (s *searchFlag) blame(err error) error {
	if err != nil {
		return fmt.Errorf("--%s: %w", s.flag, err)
	}
	return nil
}

// match also refuses a field that the first frame with bodies doesn't have, which would never match.
func (s *searchFlag) match(ctx context.Context, frame *world.Frame) ([]world.Ref, error) {
	matches, err := s.query.Match(ctx, frame)
	if err == nil && !s.verified {
		err, s.verified = s.query.Verify(frame), len(frame.Bodies) > 0
	}
	return matches, s.blame(err)
}
