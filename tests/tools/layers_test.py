import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tools"))
from layers import faults_in  # noqa: E402


class Layers(unittest.TestCase):
    def test_a_layer_uses_those_below_it(self):
        self.assertEqual(faults_in("core/features/tune/A.h", '#include "core/base/Text.h"\n#include <QObject>'), [])

    def test_the_engine_knows_no_feature(self):
        self.assertEqual(faults_in("core/engine/A.h", '\n#include "core/features/check/B.h"'),
                         ["core/engine/A.h:2: core/engine may not use core/features/check/B.h"])

    def test_no_driver_reaches_the_window(self):
        for include in ('"core/runtimes/Runtime.h"', "<CL/opencl.hpp>"):
            self.assertEqual(len(faults_in("ui/state/A.h", "#include " + include)), 1)

    def test_generated_code_is_only_text(self):
        self.assertEqual(faults_in("core/features/export/A.cpp", 'R"x(\n#include <CL/cl.h>\n)x"'), [])

    def test_a_new_folder_needs_a_layer(self):
        self.assertIn("no layer", faults_in("core/new/A.h", "")[0])


unittest.main()
