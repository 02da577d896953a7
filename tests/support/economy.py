"""Makes once in a process what each test would make again: the embedding model and the TLS trust store."""

from functools import cache
from types import SimpleNamespace

import wrapt


@wrapt.when_imported("fastembed.common.onnx_model")
def _share_the_model(module):
    runtime, sessions = module.ort, {}

    def shared_session(path, *, providers, sess_options):
        if path not in sessions:
            # Further threads spin between texts, and take three times as much processor time as the work.
            sess_options.intra_op_num_threads = sess_options.inter_op_num_threads = 1
            sessions[path] = runtime.InferenceSession(path, providers=providers, sess_options=sess_options)
        return sessions[path]

    module.ort = SimpleNamespace(**vars(runtime) | {"InferenceSession": shared_session})


@wrapt.when_imported("httpx._transports.default")
@wrapt.when_imported("httpx2._transports.default")
def _share_the_trust_store(module):
    """Each httpx client reads every root certificate, even for plain HTTP on loopback."""
    module.create_ssl_context = cache(module.create_ssl_context)
