package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+\S*`)

// Identify finds bin, and has it give its version and start a thread inside a sandbox.
func Identify(ctx context.Context, setup *Setup, bin string, otherBrands []string) (build Build, err error) {
	path, err := exec.LookPath(bin)
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		return build, fmt.Errorf("cannot run %s: %w", bin, failure.Err)
	}
	if build.Bin, err = filepath.Abs(path); err != nil {
		return build, err
	}
	s, err := prepare(ctx, setup)
	if err != nil {
		return build, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	output, err := s.Box.Output(ctx, build.Bin, "--version")
	if err != nil {
		return build, err
	}
	// Another host could take this one's arguments for a prompt, and wait for more.
	foreign := slices.ContainsFunc(otherBrands, func(brand string) bool { return strings.Contains(output, brand) })
	// Older releases of pi print it on their standard error.
	build.Version = versionPattern.FindString(cmp.Or(output, s.Box.Last().Stderr()))
	if build.Version == "" || foreign {
		return build, s.Box.Last().Errorf("is not %s: --version printed %.200q", setup.Host.Name, strings.TrimSpace(output))
	}
	s.build = build
	return build, s.create()
}
