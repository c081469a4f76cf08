"""Test variants, training strategies and the truecaser."""
