package stage

import "errors"

func lockID(string) (string, error) { return "", errors.ErrUnsupported }
