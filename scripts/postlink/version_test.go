package main

import (
	"strings"
	"testing"
)

func TestOtherGoVersionsAreRefused(t *testing.T) {
	builtBy := func(version string) []byte {
		return appendSized([]byte("\x00asm\x01\x00\x00\x00...Go cmd/compile"), []byte(version))
	}
	if err := checkGoVersion(builtBy(testedGo)); err != nil {
		t.Error(err)
	}
	for _, version := range []string{"go1.27.0", testedGo + "0", testedGo + " X:jsonv2"} {
		if _, err := rewrite(builtBy(version), false); err == nil || !strings.HasSuffix(err.Error(), version) {
			t.Errorf("%s: got %v", version, err)
		}
	}
	if checkGoVersion([]byte("\x00asm\x01\x00\x00\x00")) == nil {
		t.Error("a module that names no version was accepted")
	}
}
