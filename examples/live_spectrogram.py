"""Follow speech as it arrives: every 10 ms, the spectrogram of its last second, host to host."""

import time

import numpy as np
import soundfile
from spectrogram import SAMPLE, log_mel, log_mel_reference, mel_filters

import galileo

FRAME, HOP = 512, 160


def main() -> None:
    speech, rate = soundfile.read(SAMPLE, dtype="float32")
    tables = np.hanning(FRAME + 1)[:-1].astype(np.float32), mel_filters(FRAME, rate)
    window, mel = map(galileo.asarray, tables)
    seconds = []
    for end in range(rate, len(speech), HOP):
        start, heard = time.perf_counter(), speech[end - rate : end]
        picture = np.asarray(log_mel(galileo.asarray(heard), window, mel, HOP))
        seconds.append(time.perf_counter() - start)
    error = np.abs(picture - log_mel_reference(heard, *tables, HOP)).max()
    median, worst = np.percentile(seconds, [50, 99]) * 1e6
    print(f"an iteration takes {median:.0f} us, and 99% take at most {worst:.0f} us")
    print(f"the last picture is off by {error:.1e} after {len(seconds)} iterations")


if __name__ == "__main__":
    main()
