package git

import "testing"

func TestABlobIsKnownByEitherKindOfHash(t *testing.T) {
	for _, ofEmptyBlob := range []string{"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"} {
		if !isBlobOf(ofEmptyBlob, "") || isBlobOf(ofEmptyBlob, "x") {
			t.Errorf("%s is that of the empty blob, and of no other", ofEmptyBlob)
		}
	}
}
