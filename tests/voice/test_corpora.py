import pytest

from rasa_attune import AttuneError
from rasa_attune.emotion.training.clips import assemble_clips
from rasa_attune.emotion.training.settings import TrainingSettings
from rasa_attune.voice.corpora import holds_clips, read_clips
from rasa_attune.voice.files import variation_of


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.mark.parametrize(
    ("name", "label", "speaker"),
    [
        ("AudioWAV/1076_MTI_SAD_XX.wav", "sadness", "crema-d 1076"),
        ("wav/03a01Fa.wav", "joy", "emodb 03"),
        ("wav/16b10Ab.WAV", "fear", "emodb 16"),
        ("Actor_12/03-01-06-01-02-01-12.wav", "fear", "ravdess 12"),
        ("03-01-02-01-02-01-07.opus", "calm", "ravdess 07"),
        ("ALL/DC_sa01.wav", "sadness", "savee dc"),
        ("AudioData/KL/su15.wav", "surprise", "savee kl"),
        ("OAF_Pleasant_surprise/OAF_back_ps.wav", "surprise", "tess o"),
        ("OAF_neutral/OA_bite_neutral.wav", "neutral", "tess o"),
        ("YAF_angry/YAF_dog_angry.wav", "anger", "tess y"),
    ],
)
def test_a_corpus_is_read_by_its_file_names(tmp_path, name, label, speaker):
    touch(tmp_path, name, "README.txt")
    [clip] = read_clips([tmp_path])
    assert (clip.text, clip.emotion, clip.speaker) == (str(tmp_path / name), label, speaker)


def test_a_second_copy_is_dropped_and_a_stray_file_is_named(tmp_path, capsys):
    touch(tmp_path, "a/03a01Fa.wav", "b/03a01Fa.wav", "._03a01Wa.wav", "holiday.mp3")
    assert len(read_clips([tmp_path])) == 1
    assert "holiday.mp3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", "path,label\nclips/a b.wav,angry\nclips/c.mp3,Neutral\n"),
        ("list.csv", "﻿Calls\n\nEmotion;File\nanger;clips/a b.wav\n;\nneutral;clips/c.mp3\n"),
        ("list.csv", '"clips/a b.wav","anger"\n,\nclips/c.mp3,neutral\n'),
        ("list.txt", "Monday's calls\nclips/a b.wav anger\nclips/c.mp3 neutral\n"),
        ("list.txt", "clips/a b.wav;anger\nclips/c.mp3\tneutral\n"),
        (
            "list.jsonl",
            '{"path": "clips/a b.wav", "label": "anger"}\n'
            '{"path": "clips/c.mp3", "label": "neutral"}',
        ),
    ],
)
def test_a_list_names_clips_from_its_own_folder(tmp_path, name, content):
    touch(tmp_path, "clips/a b.wav", "clips/c.mp3")
    (tmp_path / name).write_text(content, "utf-8")
    assert holds_clips(tmp_path / name)
    assert [(clip.text, clip.emotion) for clip in read_clips([tmp_path / name])] == [
        (str(tmp_path / "clips/a b.wav"), "anger"),
        (str(tmp_path / "clips/c.mp3"), "neutral"),
    ]


@pytest.mark.parametrize(
    "content",
    ["text,label,file\nhello,neutral,a.wav\n", "Thanks;joy\nI cannot play song.mp3;anger\n"],
)
def test_messages_that_mention_audio_are_still_messages(tmp_path, content):
    (tmp_path / "messages.txt").write_text(content)
    assert not holds_clips(tmp_path / "messages.txt")


def test_a_missing_clip_is_named_with_its_line(tmp_path):
    (tmp_path / "list.csv").write_text("path,label\ngone.wav,anger\n")
    with pytest.raises(AttuneError, match=r"line 2: there is no file .*gone\.wav"):
        read_clips([tmp_path / "list.csv"])


def test_validation_has_other_speakers_and_no_varied_copies(tmp_path):
    codes = ("ANG", "NEU", "SAD")
    touch(tmp_path, *(f"{1001 + n}_IEO_{code}_XX.wav" for n in range(16) for code in codes))
    values = {"architecture": "dcrf-bilstm", "labels": ["anger", "neutral"]}
    training, held, _ = assemble_clips(read_clips([tmp_path]), TrainingSettings.of(values, ""))
    assert not {clip.speaker for clip in training} & {clip.speaker for clip in held}
    assert (len(training), len(held)) == (4 * 28, 4)
    assert {variation_of(clip.text)[1] for clip in training} == {"", "noise", "stretch", "pitch"}
    assert {variation_of(clip.text)[1] for clip in held} == {""}
