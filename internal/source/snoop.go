package source

import (
	"context"
	"fmt"
	"strconv"

	"github.com/physbed/physbed/snoopclient"
	"github.com/physbed/physbed/world"
)

func init() {
	schemes["pid:"] = func(ctx context.Context, number string, options Options) (world.Source, error) {
		pid, err := strconv.ParseUint(number, 10, 31)
		if err != nil || pid == 0 {
			return nil, fmt.Errorf("%q is no process id; write pid:1234, with a number from `physbed ps`", number)
		}
		return snoopclient.Attach(ctx, int(pid), options.snooping())
	}
	schemes["name:"] = func(ctx context.Context, name string, options Options) (world.Source, error) {
		return snoopclient.AttachNamed(ctx, name, options.snooping())
	}
}

func (o Options) snooping() snoopclient.Options {
	return snoopclient.Options{World: o.World, Schema: o.Schema, Adapter: o.Adapter, Exe: o.Exe, Rate: o.Rate, Patient: o.Patient}
}
